import { UNKNOWN } from "../../shell/markers.ts";
import type { Rule } from "../rule.ts";

const KUBERNETES_STATE =
  "(ns|namespace|pvc?|persistentvolume|persistentvolumeclaim|node|crd|customresourcedefinition|deploy|deployment|sts|statefulset|ds|daemonset|svc|service|secret|all)s?([/,.].*)?";

export const CLOUD_RULES: readonly Rule[] = [
  {
    id: "cloud.destroy",
    verdict: "ask",
    summary: "It destroys infrastructure or stored data",
    instead: "Show the plan or a dry run, and let the person apply it",
    commands: [
      "terraform|tofu|terragrunt destroy",
      "terragrunt run-all|run destroy",
      "terraform|tofu|terragrunt ... apply --?destroy",
      "terraform|tofu state|workspace rm|delete",
      "pulumi destroy|down",
      "pulumi stack rm",
      "cdk|aws-cdk|cdktf|vagrant|helmfile|kops|sam|minikube|kind|eksctl destroy|delete",
      "serverless|sls|sst remove",
      `kubectl|oc delete ${KUBERNETES_STATE}|${UNKNOWN}`,
      "kubectl|oc delete -f|--filename|-k|--all|-A|--all-namespaces",
      "helm uninstall|delete|del|un",
      "aws s3 rb|rm",
      "aws s3 sync --delete",
      "aws [\\w-]+ (?:delete|terminate|purge|batch-delete)-(?!message|tags).*|schedule-key-deletion",
      "gcloud|az|doctl|hcloud|linode-cli|scw|oci ... delete|delete-batch|purge|terminate",
      "gcloud storage rm",
      "gsutil|s3cmd|mc rm|rb|del",
      "gsutil rsync -d",
      "bq rm",
      "rclone purge|delete|deletefile|sync",
      "heroku apps:destroy|destroy|addons:destroy|pg:reset",
      "fly|flyctl ... destroy",
      "vercel|railway remove|rm|delete",
      "netlify|firebase sites:delete|firestore:delete|database:remove",
      "wrangler|supabase|turso|neonctl|pscale ... delete|destroy",
    ],
    stops: [
      "terraform destroy",
      "kubectl -n shop delete deploy/web",
      "aws --profile p ec2 delete-volume --volume-id v",
      "gcloud sql instances delete db",
    ],
    passes: [
      "terraform plan -destroy",
      "kubectl delete pod web-1",
      "aws s3 rb help",
      "kubectl auth can-i delete ns",
      "aws s3 rm s3://b/k --dryrun",
    ],
  },
  {
    id: "cloud.volumes",
    verdict: "ask",
    summary: "It deletes container volumes, and the databases in them",
    instead: "Leave the volumes out, as docker compose down does",
    commands: [
      "docker|podman|nerdctl volume rm|remove|prune",
      "docker|podman|nerdctl system prune --volumes",
      "podman system reset",
      "docker|podman|nerdctl compose down -v|--volumes",
      "docker-compose|podman-compose down -v|--volumes",
    ],
    stops: ["docker compose -f dev.yml down --volumes", "docker volume rm $(docker volume ls -q)"],
    passes: ["docker compose down", "docker system prune -f", "docker volume ls"],
  },
  {
    id: "cloud.repository",
    verdict: "ask",
    summary: "It deletes a hosted repository, release or package",
    instead: "Let the person delete it",
    commands: ["gh|glab repo|release delete", "npm|pnpm unpublish"],
    call: ({ program, args }) =>
      program === "gh" && args[0] === "api" && args.some((arg) => /^(-X|--method=)?DELETE$/i.test(arg)) &&
      args.some((arg) => /^\/?repos\/[^/]+\/[^/]+\/?$/.test(arg)) && "it deletes a hosted repository",
    stops: ["gh repo delete a/b --yes", "gh api -X DELETE repos/a/b"],
    passes: [
      "gh repo view a/b",
      "gh issue create --title 'repo delete'",
      "gh api -X DELETE repos/a/b/issues/comments/1",
    ],
  },
];

import { isAsInHead } from "../../effects/script_files.ts";
import { isKnown, UNKNOWN } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import type { Call } from "../../shell/scope.ts";
import type { MaybeLoss, Rule, World } from "../rule.ts";

const KUBERNETES_STATE =
  "(ns|namespace|pvc?|persistentvolume|persistentvolumeclaim|node|crd|customresourcedefinition|deploy|deployment|sts|statefulset|ds|daemonset|svc|service|secret|cluster|application|all)s?([/,.].*)?";

const INFRASTRUCTURE = {
  "terraform|tofu|terragrunt destroy": "terraform destroy",
  "terragrunt run-all|run destroy": "terragrunt run-all destroy",
  "terraform|tofu|terragrunt ... apply --destroy|--replace": "terraform apply -destroy",
  "terraform|tofu state|workspace rm|delete|push": "tofu state rm aws_db_instance.shop",
  "pulumi|azd|skaffold destroy|down": "pulumi destroy --yes",
  "pulumi stack|state rm|delete": "pulumi stack rm prod",
  "cdk|aws-cdk|cdktf|vagrant|helmfile|kops|sam|minikube|kind|eksctl|amplify|colima|limactl|multipass destroy|delete":
    "npx cdk destroy --all",
  "serverless|sls|sst|kamal remove": "sst remove --stage prod",
  "eb terminate": "eb terminate shop-prod",
  "virsh undefine|vol-delete|pool-delete": "virsh undefine db --remove-all-storage",
  "wsl --unregister": "wsl --unregister Ubuntu",
};

const CLUSTERS = {
  [`kubectl|oc delete ${KUBERNETES_STATE}|${UNKNOWN}`]: "kubectl -n shop delete deploy/web",
  "kubectl|oc delete -f|--filename|-k|--all|-A|--all-namespaces": "kubectl delete -f k8s/",
  "kubectl|oc replace --force": "kubectl replace --force -f db.yaml",
  "kubectl|oc apply --prune": "kubectl apply --prune --all -f k8s/",
  "kubectl|oc drain": "kubectl drain node-1",
  "helm uninstall|delete|del|un": "helm uninstall shop",
  "argocd|k3d|velero app|cluster|backup delete": "argocd app delete shop",
  "flux uninstall|delete": "flux delete kustomization apps",
  "docker stack rm|remove|down": "docker stack rm shop",
  "nomad ... stop --purge": "nomad job stop -purge shop",
};

const PROVIDERS = {
  "aws [\\w-]+ (?:delete|terminate|purge|batch-delete|deregister)-(?!message|tags|task|target).*|schedule-key-deletion":
    "aws --profile p ec2 delete-volume --volume-id v",
  "gcloud|az|doctl|hcloud|linode-cli|scw|oci|openstack|ibmcloud|vultr-cli|databricks ... delete|delete-batch|purge|terminate|destroy":
    "gcloud sql instances delete db",
  "gcloud sql backups restore": "gcloud sql backups restore 1 --restore-instance db",
  "heroku|dokku destroy|\\w+:destroy|apps:delete|pg:(reset|copy|push|backups:restore)":
    "heroku pg:reset DATABASE_URL",
  "fly|flyctl ... destroy|delete": "fly volumes destroy vol_1",
  "vercel|railway remove|rm|delete|down": "vercel rm shop --yes",
  "vercel|railway projects?|volumes?|environment|service|domains|env|blob remove|rm|delete|del":
    "railway volume delete",
  "netlify|firebase (sites|firestore|functions|firestore:databases|hosting:sites):delete|database:remove|hosting:disable":
    "firebase firestore:delete --all-collections",
  "wrangler|supabase|turso|neonctl|neon|pscale|atlas|upstash|sanity|copilot|render|koyeb ... delete|destroy":
    "wrangler d1 delete shop",
};

const STORAGE = {
  "aws s3 rb|rm": "aws s3 rm s3://b --recursive",
  "aws s3 sync --delete": "aws s3 sync dist s3://b --delete",
  "gcloud|supabase|az storage rm|remove": "gcloud storage rm -r gs://b",
  "gcloud storage rsync --delete-unmatched-destination-objects":
    "gcloud storage rsync . gs://b --delete-unmatched-destination-objects",
  "gsutil|s3cmd|s5cmd|mc|azcopy|b2 rm|rb|del|remove": "gsutil -m rm -r gs://b",
  "gsutil rsync -d !-n": "gsutil rsync -d dist gs://b",
  "s3cmd|mc|azcopy sync|mirror --delete-removed|--remove|--delete-destination":
    "mc mirror --remove dist s3/b",
  "bq rm": "bq rm -r -f shop",
  "rclone purge|delete|deletefile|sync !-n": "rclone sync dist drive:site",
  "modal volume delete|rm": "modal volume delete weights",
  "restic|borg forget|prune|delete !-n": "restic forget --keep-last 1",
  "dvc gc|destroy !--dry": "dvc gc --workspace --cloud",
  "vault kv|secrets ... destroy|disable|delete": "vault kv metadata delete secret/shop",
};

/** The API's paths for a repository, and for what in it cannot be made again. */
const LASTING_ON_GITHUB =
  /^\/?repos\/[^/]+\/[^/]+(\/?$|\/(git\/refs|releases|branches|rulesets|environments|actions\/secrets)\/)/;

/** `docker rm $(docker ps -aq)` takes other projects' containers too, and the data that they keep inside. */
function lossOfContainers({ program, args }: Call, { calls }: World): MaybeLoss {
  const verbOf = (args: readonly string[]) => args[args[0] === "container" ? 1 : 0];
  if (!/^(docker|podman|nerdctl)$/.test(program) || verbOf(args) !== "rm" || args.every(isKnown)) {
    return false;
  }
  const listing = calls.findLast(({ program }) => program !== "xargs");
  const listsAll = listing?.program === program && /^(ps|ls)$/.test(verbOf(listing.args)) &&
    !optionsOf(listing.args).has("f filter l latest n last");
  return listsAll && { reason: "it removes every container on the machine", instead: "Name the containers" };
}

export const CLOUD_RULES: readonly Rule[] = [
  {
    id: "cloud.destroy",
    verdict: "ask",
    summary: "It destroys infrastructure or stored data",
    instead: "Show the plan or a dry run, and let the person apply it",
    commands: { ...INFRASTRUCTURE, ...CLUSTERS, ...PROVIDERS, ...STORAGE },
    // There, "delete" is what the resource is protected from.
    unless: ({ args }) => args.includes("enable-protection"),
    stops: ["terraform destroy", "terraform -chdir=infra destroy -auto-approve"],
    passes: [
      "terraform plan -destroy",
      "kubectl delete pod web-1",
      "aws s3 rb help",
      "kubectl auth can-i delete ns",
      "hcloud server enable-protection db delete",
      "aws s3 rm s3://b/k --dryrun",
      "rclone sync -n dist drive:site",
    ],
  },
  {
    id: "cloud.apply",
    verdict: "ask",
    summary: "It applies a plan that nobody has seen, which may replace or destroy infrastructure",
    instead: "Save the plan and show it, then apply that file",
    commands: {
      "terraform|tofu|terragrunt ... apply --auto-approve": "tofu -chdir=infra apply -auto-approve",
      "pulumi up|update -y|--yes|-f|--skip-preview !--plan": "pulumi up --yes",
    },
    // A saved plan could be read, and a committed script is how the project deploys.
    unless: (call) => /^(?!.*=).*(plan|\.out$)/.test(call.args.at(-1)!) || isAsInHead(call),
    stops: ["terraform apply -auto-approve", "terraform apply -auto-approve -var plan=large"],
    passes: ["terraform apply tfplan", "terraform apply -auto-approve plan.out", "pulumi preview"],
  },
  {
    id: "cloud.volumes",
    verdict: "ask",
    summary: "It deletes container volumes, and the databases in them",
    instead: "Leave the volumes out, as docker compose down does",
    commands: {
      "docker|podman|nerdctl volume rm|remove|prune": "docker volume rm $(docker volume ls -q)",
      "docker|podman|nerdctl system prune --volumes": "docker system prune -af --volumes",
      "podman system|machine reset|rm": "podman system reset",
      "docker|podman|nerdctl compose down|rm -v|--volumes": "docker compose rm -sfv db",
      "docker-compose|podman-compose|sail down|rm -v|--volumes": "docker-compose down -v",
      "supabase stop --no-backup": "supabase stop --no-backup",
      "ddev|lando delete|destroy": "ddev delete --omit-snapshot",
    },
    call: lossOfContainers,
    stops: [
      "docker compose -f dev.yml down --volumes",
      "docker rm -f $(docker ps -aq)",
      "docker ps -aq | xargs docker rm -fv",
    ],
    passes: [
      "docker compose down",
      "docker system prune -f",
      "docker volume ls",
      "docker rm -f $(docker ps -aqf name=try)",
      "docker compose run --rm -v a:/a api",
    ],
  },
  {
    id: "cloud.repository",
    verdict: "ask",
    summary: "It deletes a hosted repository, release, secret or package, or makes a repository public",
    instead: "Let the person do it",
    commands: {
      "gh|glab|hf|huggingface-cli repo|release|secret delete": "gh release delete v1",
      "gh repo edit --visibility": "gh repo edit --visibility public",
      "npm|pnpm unpublish": "npm unpublish shop@1.0.0",
      "cargo|gem yank": "gem yank shop -v 1.0.0",
    },
    call({ program, args }) {
      if (program !== "gh" || args[0] !== "api") return false;
      const { values, operands } = optionsOf(args, { valued: "X method" });
      const deletes = values("X method").some((method) => /^delete$/i.test(method));
      return deletes && operands.some((path) => LASTING_ON_GITHUB.test(path)) &&
        { reason: "it deletes from a hosted repository" };
    },
    stops: [
      "gh repo delete a/b --yes",
      "gh api -X DELETE repos/a/b",
      "gh api --method=DELETE repos/a/b/git/refs/heads/main",
    ],
    passes: [
      "gh repo view a/b",
      "gh issue create --title 'repo delete'",
      "gh api -X DELETE repos/a/b/issues/comments/1",
    ],
  },
];

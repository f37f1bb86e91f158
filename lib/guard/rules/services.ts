// What is done to other people's servers, and cannot be taken back.
import { isKnown } from "../../shell/markers.ts";
import { optionsOf } from "../../shell/options.ts";
import type { Call } from "../../shell/scope.ts";
import type { MaybeLoss, Rule } from "../rule.ts";

const OWN_MACHINE =
  /^(\w+:\/\/)?([^/@]*@)?(([\w.-]+\.)?(localhost|test|local)|127[\d.]+|0\.0\.0\.0|\[::1\]|)(:\d+)?([/?]|$)/i;

/** Elasticsearch, CouchDB, Qdrant and Meilisearch: a DELETE there drops an index or a database, on any machine. */
const DATABASE_PORT = /:(9200|5984|6333|7700)(\/|$)/;

const DELETING_MUTATION = /\bmutation\b[^{]*\{\s*(?:\w+\s*:\s*)?\w*(delete|destroy|purge|wipe)/i;

/** An HTTP request that deletes something on a server other than the one being developed. */
function lossOfRequest({ program, args, stdin }: Call): MaybeLoss {
  if (!/^(curl|wget|https?|xh)$/.test(program)) return false;
  const { operands, values } = optionsOf(args, {
    valued:
      "X request method H header d data data-raw data-binary json o output u user w write-out m max-time b cookie",
  });
  const methods = [...values("X request method"), ...program === "curl" ? [] : operands.slice(0, 1)];
  const addresses = operands.filter((operand) =>
    /:\/\/|^[\w.-]*:\d|^[\w-]+\.[\w.-]+\//.test(operand) || !isKnown(operand[0] ?? "")
  );
  const isRemote = addresses.some((address) => !OWN_MACHINE.test(address));
  if (methods.some((method) => /^delete$/i.test(method))) {
    return (isRemote || addresses.some((address) => DATABASE_PORT.test(address))) &&
      { reason: "it sends a DELETE request" };
  }
  const emptiesIndex = addresses.some((address) => address.includes("/_delete_by_query")) &&
    [...args, stdin].some((text) => text.includes("match_all"));
  if (emptiesIndex) return { reason: "it deletes every document of an index" };
  return isRemote && [...args, stdin].some((text) => DELETING_MUTATION.test(text)) &&
    { reason: "it sends a mutation that deletes" };
}

export const SERVICE_RULES: readonly Rule[] = [
  {
    id: "cloud.request",
    verdict: "ask",
    summary: "HTTP requests that delete something on another machine",
    instead: "Show the request, and let the person send it",
    call: lossOfRequest,
    stops: [
      "curl -X DELETE https://api.example.com/v1/volumes/1",
      "http DELETE api.example.com/projects/1",
      "curl -XDELETE localhost:9200/orders",
      `curl https://api.example.com/graphql -d '{"query":"mutation { projectDelete(id: 1) }"}'`,
    ],
    passes: [
      "curl -X DELETE http://localhost:3000/todos/1",
      "http DELETE :8000/todos/1",
      "curl https://api.example.com/v1/delete-requests",
      `curl https://api.example.com/graphql -d '{"query":"{ deletedProjects { id } }"}'`,
    ],
  },
  {
    id: "package.publish",
    verdict: "ask",
    summary: "It publishes a package, and a version cannot be taken back",
    instead: "Check it with a dry run, and let the person publish",
    commands: {
      "npm|pnpm|yarn|bun|lerna|changeset|deno|jsr|vsce|ovsx publish": "pnpm -r publish --access public",
      "yarn npm publish": "yarn npm publish",
      "yarn workspace|workspaces ... publish": "yarn workspace ui publish",
      "semantic-release|release-it|np !-d|--preview|--no-publish|--no-npm|--changelog|--release-version":
        "npx semantic-release",
      "uv|poetry|pdm|hatch|flit|rye|maturin|cargo|wasm-pack publish": "uv publish",
      "twine|maturin|cabal|anaconda upload": "python -m twine upload dist/*",
      "gem|nuget|choco push": "gem push shop-1.0.0.gem",
      "dotnet|pod nuget|trunk push": "dotnet nuget push shop.nupkg",
      "dart|flutter pub publish": "dart pub publish",
      "mix hex.publish": "mix hex.publish --yes",
      "mvn|mvnw ... deploy|release:perform": "./mvnw clean deploy",
      "gradle|gradlew ... publish|publishPlugins|publishTo(?!MavenLocal).*": "./gradlew publish",
      "goreleaser release !--snapshot|--skip": "goreleaser release --clean",
    },
    // A registry on this machine is how publishing is tried out.
    unless: ({ args }) =>
      optionsOf(args, { valued: "registry repository-url publish-url" }).values(
        "registry repository-url publish-url",
      )
        .some((address) => address !== "" && OWN_MACHINE.test(address)),
    stops: ["npm publish"],
    passes: [
      "npm publish --dry-run",
      "npm publish --registry http://localhost:4873",
      "npm pack",
      "dotnet publish",
      "./gradlew publishToMavenLocal",
    ],
  },
];

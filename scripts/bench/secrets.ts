import { compare } from "./measure.ts";
import { EMPTY, realScript, staged } from "./stage.ts";

const CHARACTERS = 30_000;

export function secrets(): Promise<void> {
  return staged(async ({ box, handler, sends }) => {
    const values = Array.from({ length: 20 }, () => crypto.randomUUID().replaceAll("-", ""));
    box.commit({ "src/app.py": "x = 1\n", ".gitignore": ".env\n" });
    box.write({ ".env": values.map((value, index) => `SERVICE_${index}_KEY=${value}\n`).join("") });
    const [program] = handler("PostToolUse", "mask-secrets");
    const argv = [program, "mask-secrets"];
    const source = realScript();
    const clean = source.repeat(Math.ceil(CHARACTERS / source.length)).slice(0, CHARACTERS);
    const leaking = `${clean.slice(0, -200)}\n${values.slice(0, 5).join("\n")}\n`;
    const printing = (stdout: string) =>
      sends({
        hook_event_name: "PostToolUse",
        tool_name: "Bash",
        tool_input: { command: "cat src/app.js" },
        tool_response: { stdout, stderr: "", interrupted: false },
      });
    const withSecrets = "30,000 characters with five secrets";
    const prints = /\[hidden:SERVICE_4_KEY\]/;
    await compare("Masking, with 20 known values", {
      box,
      rounds: 40,
      contenders: [
        EMPTY,
        { name: "30,000 clean characters", argv, prepare: printing(clean) },
        { name: withSecrets, argv, prepare: printing(leaking), prints },
        { name: "ten times that", argv, prepare: printing(leaking.repeat(10)), prints, against: withSecrets },
        {
          name: "a hundred times that",
          argv,
          prepare: printing(leaking.repeat(100)),
          prints,
          against: "ten times that",
        },
      ],
    });
  });
}

// The benchmark's floor: a program that only reads its event.
import { readStdin } from "../../lib/system/stdio.ts";

JSON.parse(readStdin());

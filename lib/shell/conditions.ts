// The tests of `[ … ]` and `[[ … ]]`, where their result can be known beforehand.
import type { TestExpression } from "unbash";
import { glob } from "../system/glob.ts";
import { isKnown } from "./markers.ts";
import { ANY_NUMBER } from "./scope.ts";
import { type Expansion, patternOf, wordText } from "./words.ts";

/** Undefined where it cannot be known. */
type Truth = boolean | undefined;

interface Surroundings {
  readonly kindAt: (word: string) => "folder" | "file" | undefined;
  /** Comparisons are worked out too. */
  readonly compares: boolean;
}

const ORDERS: Readonly<Record<string, (difference: number) => boolean>> = {
  "-eq": (difference) => difference === 0,
  "-ne": (difference) => difference !== 0,
  "-lt": (difference) => difference < 0,
  "-le": (difference) => difference <= 0,
  "-gt": (difference) => difference > 0,
  "-ge": (difference) => difference >= 0,
};

/** Whether a text is what it will really be, so that a branch may be chosen by it. */
export function isSettled(text: string): boolean {
  return isKnown(text) && !text.includes(ANY_NUMBER);
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

/** The result of `test` with these arguments. A missing file settles nothing, since it may appear before the test runs. */
export function testHolds(args: readonly string[], surroundings: Surroundings): Truth {
  if (args[0] === "!" && args.length > 1) return not(testHolds(args.slice(1), surroundings));
  if (args.length <= 2 && /^-[efdrsnz]$/.test(args[0])) {
    const [operator, operand = ""] = args;
    if (/[nz]/.test(operator)) return isKnown(operand) ? (operand === "") === (operator === "-z") : undefined;
    const found = surroundings.kindAt(operand);
    return found && (!/[fd]/.test(operator) || (operator === "-d") === (found === "folder"));
  }
  if (!surroundings.compares || !args.every(isSettled)) return undefined;
  if (args.length <= 1) return Boolean(args[0]);
  if (args.length !== 3) return undefined;
  const [left, operator, right] = args;
  if (/^(==?|!=)$/.test(operator)) return (left === right) === (operator !== "!=");
  const difference = Number(left) - Number(right);
  return Object.hasOwn(ORDERS, operator) && !Number.isNaN(difference)
    ? ORDERS[operator](difference)
    : undefined;
}

/** The result of `[[ … ]]`. Every substitution in it is followed. */
export function expressionHolds(
  test: TestExpression,
  surroundings: Surroundings & { expansion: Expansion },
): Truth {
  const { expansion, compares } = surroundings;
  switch (test.type) {
    case "TestUnary":
      return testHolds([test.operator, wordText(test.operand, expansion)], surroundings);
    case "TestNot":
      return not(expressionHolds(test.operand, surroundings));
    case "TestGroup":
      return expressionHolds(test.expression, surroundings);
    case "TestLogical": {
      const sides = test.operands.map((side) => expressionHolds(side, surroundings));
      const decisive = test.operator === "||";
      if (sides.includes(decisive)) return decisive;
      return sides.includes(undefined) ? undefined : !decisive;
    }
    case "TestBinary": {
      const left = wordText(test.left, expansion);
      if (!/^(==?|!=)$/.test(test.operator)) {
        return testHolds([left, test.operator, wordText(test.right, expansion)], surroundings);
      }
      const pattern = patternOf(test.right, expansion);
      if (!compares || !isSettled(left + pattern)) return undefined;
      return glob(pattern, { acrossFolders: true })(left) === (test.operator !== "!=");
    }
  }
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

export { version as VERSION } from "../../package.json" with { type: "json" };

const rootAbove = (folder: string): string =>
  existsSync(join(folder, "package.json")) ? folder : rootAbove(dirname(folder));

/** A path in the installed package, whether this code runs from its source or from its bundle. */
export const packagePath = (...parts: string[]) => join(rootAbove(import.meta.dirname), ...parts);

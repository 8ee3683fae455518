import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION = manifest.version;

const rootAbove = (folder: string): string =>
  existsSync(join(folder, "package.json")) ? folder : rootAbove(dirname(folder));

/** A path in the installed package, whether this code runs from its source or from its bundle. */
export const packagePath = (...parts: string[]) => join(rootAbove(import.meta.dirname), ...parts);

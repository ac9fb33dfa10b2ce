// Reads the manual's pages into their prose and their fenced blocks.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function readFolder(folder, ending) {
  return readdirSync(join(root, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => ({
      path: join(folder, name),
      text: readFileSync(join(root, folder, name), "utf8"),
    }));
}

const fence = /^```(\w*)\n([\s\S]*?)^```$/gm;

// A block has a `file` where the words before it end "Save this as `NAME`:" or "Replace `NAME`:".
function parse({ path, text }) {
  const blocks = [...text.matchAll(fence)].map((match) => ({
    language: match[1],
    code: match[2],
    file: /(?:Save\sthis\sas|Replace)\s`([\w.]+)`:\s*$/.exec(text.slice(0, match.index))?.[1],
  }));
  return { path, prose: text.replace(fence, ""), blocks };
}

export const pages = [...readFolder(".", "README.md"), ...readFolder("docs", ".md")].map(parse);

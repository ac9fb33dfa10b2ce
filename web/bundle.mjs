// Bundles the page into one HTML text, and writes that as a C array to the path given.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.tsx", "src/style/all.css"],
  outdir: "unwritten",
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
  legalComments: "none",
  write: false,
});
const output = (ending) => outputFiles.find((file) => file.path.endsWith(ending)).text;

/** The licences of the packages in the bundle, which must travel with it. */
function licences() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace("node_modules/", "")}\n${readFileSync(`${folder}/${file}`, "utf8")}`;
  });
  return texts.join("\n").replaceAll("--", "- -");
}

const script = output(".js");
const parts = {
  script,
  style: output(".css"),
  hash: createHash("sha256").update(script).digest("base64"),
  licences: licences(),
};
const page = Buffer.from(
  readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]),
);
const lines = page.join(",").replace(/(?:\d+,){32}/g, "$&\n");
writeFileSync(
  process.argv[2],
  `#include "inspect/server.h"\nconst unsigned char myr_page[] = {\n${lines}};\nconst size_t myr_page_size = sizeof myr_page;\n`,
);

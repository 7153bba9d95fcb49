// Generates the message types from proto/, compiles the package into dist/, and adds the module.
// `npm run build` runs it, so that the tools of node_modules are on the path.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";

const run = (program, ...words) => execFileSync(program, words, { stdio: "inherit" });
const protosIn = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`);

for (const folder of ["src/generated", "dist"]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
run(
  "protoc",
  "--proto_path=../../proto",
  "--proto_path=proto",
  "--es_out=target=ts,import_extension=js:src/generated",
  ...protosIn("../../proto/isostep/v1"),
  ...protosIn("proto/isostep/web/v1"),
);
run("tsc");
copyFileSync("../../build/wasm/bin/isostep.wasm", "dist/isostep.wasm");
for (const name of ["LICENSE", "NOTICE"]) {
  copyFileSync(`../../${name}`, `dist/${name}`);
}

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Installs the packed tarball in an empty project, which tests find with `inject("project")`. */
export default function install({ provide }) {
  const project = mkdtempSync(join(tmpdir(), "inlier-"));
  execFileSync("npm", ["pack", "--pack-destination", project], { stdio: "pipe" });
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--prefer-offline", `./${tarball}`], { cwd: project });
  cpSync("test/runtimes/scenarios", join(project, "scenarios"), { recursive: true });
  provide("project", project);
  return () => rmSync(project, { recursive: true });
}

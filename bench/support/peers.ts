// Runs the native peers, each in a process of its own with one thread, on the bytes that we use.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Inputs } from "./workload.js";

export const INSTALL_HELP = `To compare with the native peers, install them and name their folder:
  micromamba create -y -p ~/inlier-peers -f bench/environment.yml
  export INLIER_PEERS=~/inlier-peers`;

export interface PeerRun {
  /** Milliseconds for each repeat. */
  readonly times: number[];
  readonly answer: Float64Array;
  readonly versions: Record<string, string>;
}

/** A task is a function in bench/peers: "module.function" in Python, or "R.function". */
function commandFor(task: string): [program: string, script: string] {
  const [program, script] = task.startsWith("R.") ? ["Rscript", "run.R"] : ["python3", "run.py"];
  const prefix = process.env.INLIER_PEERS;
  return [prefix ? join(prefix, "bin", program) : program, join("bench/peers", script)];
}

export function hasPeer(task: string): boolean {
  const [program] = commandFor(task);
  const probe = task.startsWith("R.")
    ? ["-e", "library(jsonlite); library(quantreg); library(robustbase)"]
    : ["-c", `import sys; sys.path[0] = "bench/peers"; import ${task.split(".")[0]}`];
  return spawnSync(program, probe).status === 0;
}

function peerEnvironment(): NodeJS.ProcessEnv {
  // A pinned BLAS kernel would keep the peer from using the widest instructions that the CPU has.
  const unpinned = Object.entries(process.env).filter(([name]) => !name.startsWith("OPENBLAS_"));
  const oneThread = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  return { ...Object.fromEntries(unpinned), ...oneThread };
}

/** Runs `task` once for its answer, then repeats it for `milliseconds`, at least three times. */
export function runPeer(task: string, inputs: Inputs, milliseconds = 0): PeerRun {
  const folder = mkdtempSync(join(tmpdir(), "inlier-peer-"));
  try {
    const numbers: Record<string, number> = {};
    const shapes: Record<string, number[]> = {};
    for (const [name, input] of Object.entries(inputs)) {
      if (typeof input === "number") {
        numbers[name] = input;
      } else {
        const isMatrix = "cols" in input;
        shapes[name] = isMatrix ? [input.data.length / input.cols, input.cols] : [input.length];
        writeFileSync(join(folder, `${name}.bin`), isMatrix ? input.data : input);
      }
    }
    const request = { task, numbers, shapes, milliseconds };
    writeFileSync(join(folder, "request.json"), JSON.stringify(request));

    const [program, script] = commandFor(task);
    execFileSync(program, [script, folder], { env: peerEnvironment() });
    const reply = JSON.parse(readFileSync(join(folder, "reply.json"), "utf8")) as PeerRun;
    const answer = new Uint8Array(readFileSync(join(folder, "answer.bin")));
    return { ...reply, answer: new Float64Array(answer.buffer) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

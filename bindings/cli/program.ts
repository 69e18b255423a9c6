// The commands, their options and their help.
import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { methodsFor, type Task } from "./analysis/methods.js";
import { SHAPE_NAMES } from "./analysis/shapes.js";
import { DATE_ORDERS } from "./csv/date.js";
import { STANDARD } from "./files.js";
import { runCompare, runDetect, runFit, runScore, runSeries, runShapes } from "./run.js";
import {
  collect,
  delimiter,
  encoding,
  integer,
  period,
  positive,
  shareUpTo,
  svgPath,
  wholeFrom,
} from "./usage.js";

const { version } = createRequire(import.meta.url)("inlier/package.json") as { version: string };

const EXAMPLES = {
  fit: [
    "inlier fit houses.csv --target price --columns area,rooms --plot fit.svg",
    "inlier fit houses.csv --target 'log(price)' --columns 'log(area),district' --method mm",
    "inlier fit houses.csv --target price --method lts --clean typical.csv",
  ],
  detect: [
    "inlier detect sensors.csv --out scored.csv --save sensors.model",
    "cat houses.csv | inlier detect --columns price --method iqr --json",
  ],
  series: [
    "inlier series traffic.csv --plot traffic.svg",
    "inlier series sales.csv --columns units --time day --period 7d --direction down",
  ],
  shapes: ["inlier shapes scan.csv --model plane --threshold 0.01"],
  compare: ["inlier compare houses.csv --target price"],
  score: ["inlier score sensors.model today.csv"],
};

const examples = (lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

const TARGET = ["-t, --target <column>", "the column to predict, or log(column)"] as const;
const SAVE = ["--save <model>", "save the model, for inlier score"] as const;
const SEED = ["--seed <integer>", "for the random draws (default: 0)", integer] as const;

function addInput(command: Command): Command {
  return command
    .argument("[file]", "a CSV file, or - for standard input", STANDARD)
    .addHelpText("after", examples(EXAMPLES[command.name() as keyof typeof EXAMPLES]))
    .optionsGroup("Input:")
    .option(
      "-c, --columns <a,b>",
      "names, positions from 1, or log(name) (default: from the file)",
      collect,
    )
    .option("--complete-rows", "drop rows that lack any value, used or not")
    .option("--na <word>", "one more way to write a missing value", collect)
    .addOption(
      new Option("--dash <meaning>", "of a dash among numbers").choices(["zero", "missing"]),
    )
    .option("--encoding <name>", "such as windows-1252 (default: utf-8)", encoding)
    .option("--delimiter <character>", "between cells (default: from the file)", delimiter)
    .addOption(new Option("--decimal <mark>", "where 1,234 is ambiguous").choices([".", ","]))
    .addOption(
      new Option("--date-order <order>", "where 01/02/2024 is ambiguous").choices(DATE_ORDERS),
    )
    .option("--header-line <number>", "the line of names, or 0 for none", wholeFrom(0))
    .optionsGroup("Output:")
    .option("--json", "print the result's fields instead of a report");
}

function addInputAndOutput(command: Command): Command {
  return addInput(command)
    .option("--top <count>", "the worst rows to list", wholeFrom(0), 10)
    .option("-o, --out <file>", "write every row with its score, verdict and reason")
    .option("--clean <file>", "write every row but the outliers")
    .option("--plot <file.svg>", "draw the result (needs vega and vega-lite)", svgPath);
}

function method(task: Task): Option {
  const choices = [...methodsFor(task).keys()];
  return new Option("-m, --method <name>", "the method").choices(choices).default(choices[0]);
}

/** The first, unless the threshold only makes sense for one whose scores have a ceiling. */
function usualDetector(threshold = Infinity): string {
  const methods = [...methodsFor("detect")];
  const [name] = methods.find(([, { highestScore = 0 }]) => threshold < highestScore) ?? methods[0];
  return name;
}

/** `writeOut` takes the help and the version. */
export function createProgram(writeOut: (text: string) => void): Command {
  const program = new Command("inlier")
    .description("Robust fitting and outlier detection for CSV files.")
    .version(version)
    .configureOutput({ writeOut })
    .exitOverride()
    .addHelpText("after", examples(Object.values(EXAMPLES).map(([first]) => first)));

  const fit = program
    .command("fit")
    .description("fit a regression, and find the rows that are far from it")
    .requiredOption(...TARGET)
    .addOption(method("fit"))
    .option("--threshold <distance>", "an inlier's largest residual (default: automatic)", positive)
    .option(...SEED);
  addInputAndOutput(fit)
    .option(...SAVE)
    .action(runFit);

  const contamination = new Option("--contamination <share>", "the share of rows to flag instead");
  const detect = program
    .command("detect")
    .description("find the rows that are unlike the rest")
    .addOption(method("detect"))
    .option("--threshold <score>", "an inlier's highest score (default: automatic)", positive)
    .addOption(contamination.argParser(shareUpTo(0.5)).conflicts("threshold"))
    .option(...SEED);
  addInputAndOutput(detect)
    .option(...SAVE)
    .action((file, flags, command: Command) => {
      const isChosen = command.getOptionValueSource("method") !== "default";
      return runDetect(
        file,
        isChosen ? flags : { ...flags, method: usualDetector(flags.threshold) },
      );
    });

  const series = program
    .command("series")
    .description("find the incidents in a series, allowing for its trend and seasons")
    .addOption(method("series"))
    .option("--time <column>", "when each row happened (default: from the file)")
    .option(
      "--period <length>",
      "a season: rows, a time such as 7d, or none (default: auto)",
      period,
    )
    .addOption(
      new Option("--direction <way>", "which side is a fault").choices(["both", "up", "down"]),
    )
    .option("--threshold <score>", "an inlier's highest score (default: automatic)", positive);
  addInputAndOutput(series).action(runSeries);

  const shapes = program
    .command("shapes")
    .description("find every shape among points, or every transform among matches")
    .addOption(
      new Option("--model <shape>", "what to find").choices(SHAPE_NAMES).makeOptionMandatory(),
    )
    .option("--threshold <distance>", "an inlier's largest distance (default: automatic)", positive)
    .option("--count <number>", "the most to find (default: all)", wholeFrom(1))
    .option(...SEED);
  addInputAndOutput(shapes).action(runShapes);

  const compare = program
    .command("compare")
    .description("test every regression and baseline on held-out rows")
    .requiredOption(...TARGET)
    .option("--test-size <share>", "the share of rows to hold out (default: 0.25)", shareUpTo(0.99))
    .option("--no-shuffle", "hold out the last rows")
    .option(...SEED);
  addInput(compare).action(runCompare);

  const score = program
    .command("score")
    .description("apply a saved model to new rows")
    .argument("<model>", "a file that --save wrote")
    .option(TARGET[0], "for a saved fit: the column to judge (default: the saved one)")
    .option("--threshold <distance>", "for a saved fit: another cut than the saved one", positive);
  addInputAndOutput(score).action(runScore);

  return program;
}

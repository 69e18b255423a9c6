// A bundler drops unused code from one file only if it can see that the code has no side effects,
// and it cannot see that of a call or a spread. No module of the core has any as it loads.
import ts from "typescript";

/** What every bundler can see for itself. Each mark is a function to compile at start-up. */
function isPlainlyPure(node: ts.Node): boolean {
  if (ts.isPrefixUnaryExpression(node)) return ts.isLiteralExpression(node.operand);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isPlainlyPure);
  if (ts.isObjectLiteralExpression(node)) return node.properties.every(isPlainlyPure);
  if (ts.isPropertyAssignment(node)) {
    return !ts.isComputedPropertyName(node.name) && isPlainlyPure(node.initializer);
  }
  return [
    ts.isLiteralExpression,
    ts.isFunctionLike,
    ts.isClassExpression,
    ts.isIdentifier,
    ts.isShorthandPropertyAssignment,
  ].some((is) => is(node));
}

function marked(value: ts.Expression): string {
  const isCall = ts.isCallExpression(value) || ts.isNewExpression(value);
  const isSimple = isCall && [value.expression, ...(value.arguments ?? [])].every(isPlainlyPure);
  return `/* @__PURE__ */ ${isSimple ? value.getText() : `(() => (${value.getText()}))()`}`;
}

/** Marks the value of each top-level variable in a bundle from esbuild as free of side effects. */
export function markPure(bundle: string): string {
  // esbuild makes a namespace object in two statements, and only one can be marked.
  const code = bundle.replace(
    /^var (\w+) = \{\};\n__export\(\1, (\{[^]*?^\})\);/gm,
    "var $1 = (($1) => (__export($1, $2), $1))({});",
  );
  const values = ts
    .createSourceFile("bundle.js", code, ts.ScriptTarget.Latest, true)
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .flatMap(({ initializer }) => (initializer && !isPlainlyPure(initializer) ? initializer : []));
  return values.reduceRight(
    (text, value) => text.slice(0, value.getStart()) + marked(value) + text.slice(value.end),
    code,
  );
}

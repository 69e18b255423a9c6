// The library's methods, as the command and the playground offer them.
import { functionOf, METHODS, reject, type Method } from "../../internal.js";

export type Task = NonNullable<Method["command"]>["task"];

/** By their names in the command. The first is the default. */
export function methodsFor(task: Task): Map<string, Method> {
  return new Map(METHODS.flatMap((m) => (m.command?.task === task ? [[m.command.name, m]] : [])));
}

export function findMethod(task: Task, name: string): Method {
  const methods = methodsFor(task);
  return methods.get(name) ?? reject("method", name, `one of ${[...methods.keys()].join(", ")}`);
}

/** Whether it takes one column, and so is applied to each in turn. */
export const isForOneColumn = (method: Method): boolean => method.arguments[0] === "vector";

/** Whether it takes categories and gaps. */
export const isForTables = (method: Method): boolean => method.arguments[0] === "table";

/** Calls a method on `data`, with those of the `options` that it takes. */
export function callMethod(method: Method, data: unknown[], options: object): object {
  const taken = Object.entries(options).filter(([name]) => Object.hasOwn(method.options, name));
  return functionOf(method)(...data, { ...method.command?.options, ...Object.fromEntries(taken) });
}

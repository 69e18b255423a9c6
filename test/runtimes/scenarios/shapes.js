export function shapes() {}

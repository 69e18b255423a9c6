export function detection() {}

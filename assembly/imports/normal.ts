// The functions of assembly/normal, where they are described.

export declare function logChancesBeyond(zs: usize, count: i32, out: usize): void;
export declare function zForLogChances(logChances: usize, count: i32, out: usize): void;

// The math module's functions. Importing them spares each module a copy.

export declare function log(x: f64): f64;
export declare function exp(x: f64): f64;

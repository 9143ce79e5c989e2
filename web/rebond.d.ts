// The part of wasm-bindgen's output that the page uses.

export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function stateHash(name: string, seconds: number, settings?: string[]): string;

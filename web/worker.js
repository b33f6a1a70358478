// Runs the engine off the page's thread. The first message is the compiled module, and each later one a request.

// Plotters imports a few functions with which it could measure text in a page. The charts never call them.
function imports(module) {
  const stubs = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (stubs[from] ??= {})[name] = () => {
      throw new Error(`${name} needs a page`);
    };
  }
  return stubs;
}

let engine;
onmessage = ({ data }) => {
  if (!engine) return (engine = new WebAssembly.Instance(data, imports(data)).exports);
  // The memory may move whenever the engine runs, so the buffer is found anew each time.
  const buffer = (length) => {
    const start = engine.buffer(length) >>> 0;
    return new Uint8Array(engine.memory.buffer, start, length);
  };
  const request = new TextEncoder().encode(data);
  buffer(request.length).set(request);
  postMessage(new TextDecoder().decode(buffer(engine.respond())));
};

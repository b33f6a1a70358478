// Carries requests to workers that run the engine, which this very file holds.

/** How long abandoned work may go on before its worker is ended. Starting another costs more than most work does. */
const GRACE = 150;

const compiled = (async () => {
  const packed = Uint8Array.from(atob(byId("engine").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unpacked.arrayBuffer());
})();
const workerScript = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));
const idle = [];

async function carry(body, signal) {
  const module = await compiled.catch(() => null);
  if (!module) return refusal("This browser can't run the page. Any from 2023 or later can.");
  if (signal?.aborted) return null;
  let worker = idle.pop();
  if (!worker) (worker = new Worker(workerScript)).postMessage(module);
  return new Promise((resolve) => {
    let isDone = false;
    const finish = (reply, isReusable) => {
      if (isDone) return;
      isDone = true;
      if (isReusable && idle.length < 2) idle.push(worker);
      else worker.terminate();
      resolve(reply);
    };
    worker.onmessage = ({ data }) => finish(JSON.parse(data), true);
    worker.onerror = () => finish(refusal("This is more than the page can hold. Try fewer attempts or points."));
    signal?.addEventListener("abort", () => setTimeout(finish, GRACE, null));
    worker.postMessage(body);
  });
}

start();

// Carries requests to the server.

/** Gives the reply; or nothing, if the server can't be reached or the request is abandoned. */
async function carry(body, signal) {
  try {
    const response = await fetch("/ask", { method: "POST", body, signal });
    if (response.status === 413) return refusal("This is past the page's size limit. Forget some of your files.");
    return await response.json();
  } catch {
    return null;
  }
}

start();

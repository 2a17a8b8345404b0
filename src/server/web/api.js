/** @typedef {{name: string, kind: string, help: string, default: string, choices: string[], reaches_out: boolean}} Option */
/** @typedef {Record<string, string | string[]>} Options */

/**
 * Throws the server's own message if it refuses.
 * @param {string} path
 * @param {Blob | object} [body]
 * @returns {Promise<any>}
 */
async function api(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  // A refusal comes with the status 200 if asked, since the browser would log any other as a fault of the page.
  const headers = {
    "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
    "X-Errors-As": "200",
  };
  const response = await fetch(`/api/${path}`, { method: body ? "POST" : "GET", body: sent, headers }).catch(() => {
    throw new Error("The server cannot be reached. Start it again with: verselens serve STUDY");
  });
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/**
 * @param {Options} values
 * @returns {string}
 */
function queryOf(values) {
  return new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one])),
  ).toString();
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  return document.getElementById(id) ?? document.body;
}

/** The conditions on songs that every list and map keeps to. */
const filters = { "genre=": "", "year>=": "", "year<=": "", "artist=": "" };

/** @returns {string[]} */
function conditions() {
  return Object.entries(filters).flatMap(([start, value]) => (value ? [start + value] : []));
}

/** @type {Host} */
const serverHost = {
  has: () => true,
  rows(table, keys) {
    const where = Object.entries(keys).map(([name, value]) => `${name}=${value ?? ""}`);
    return api(`view/${table}?${queryOf({ where, songs: conditions() })}`);
  },
  openSong: (id, words) => openSong(id, words),
};

/**
 * Shows the running job until it ends.
 * @returns {Promise<any>}
 */
async function watchJob() {
  const label = element("span");
  const bar = element("progress", { ariaLabel: "Progress" });
  const cancel = button("Cancel", () => api("job/cancel", {}));
  for (let wait = 40; ; wait = Math.min(300, 2 * wait)) {
    const job = await api("job");
    if (!job.running) {
      part("job").replaceChildren();
      return job;
    }
    if (!label.isConnected) part("job").replaceChildren(label, bar, cancel);
    const counting = job.done < job.total;
    label.textContent = counting
      ? `${job.task}: ${Math.floor((100 * job.done) / job.total)}%`
      : `Running ${job.command}`;
    if (counting) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

/**
 * Runs a command, and then shows the page anew.
 * @param {{command: string, options: Options, upload?: string}} request
 * @returns {Promise<void>}
 */
async function runJob(request) {
  part("problem").replaceChildren();
  await api("job", request);
  scrollTo(0, 0);
  const job = await watchJob();
  if (job.failure && request.upload) throw new Error(job.failure);
  await showPage();
  part("problem").replaceChildren(
    ...[job.failure, ...job.warnings].filter(Boolean).map((text) => element("div", {}, [text])),
  );
}

import { simulate } from "./simulate.js";

const show = (id: string, text: string) => document.getElementById(id)?.append(text);

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => show("worker", data);
show("page", await simulate());

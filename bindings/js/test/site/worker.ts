import { simulate } from "./simulate.js";

simulate().then((text) => postMessage(text), reportError);

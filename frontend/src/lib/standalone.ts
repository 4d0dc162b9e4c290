/** Whether this is the build that goes into an HTML file. It has no server, and leaves out what needs one. */
export const STANDALONE = import.meta.env.MODE === "standalone";

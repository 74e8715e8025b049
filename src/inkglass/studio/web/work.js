// The open work: the server's state of it, and the changes that the hand is still trying.
import { call } from "./server.js";
import { attempt } from "./status.js";

const SETTLE_MS = 350;

export class Work {
  trial = {};
  closed = false;
  #watchers = [];
  #asked = new Map();
  #settling;

  constructor(state, about) {
    this.state = state;
    this.controls = about.controls[state.kind];
    this.exports = about.exports[state.kind];
    this.optics = about.optics;
  }

  value(name) {
    return name in this.trial ? this.trial[name] : this.state.values[name];
  }

  // The changes to these groups of settings, to tell when a picture is out of date.
  changesTo(prefix) {
    return Object.entries(this.state.changes).filter(([name]) => name.startsWith(prefix));
  }

  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  refresh(state = this.state) {
    this.state = state;
    if (!this.closed) for (const watcher of this.#watchers) watcher();
  }

  call(name, parameters, options) {
    return call(name, { work: this.state.work, ...parameters }, options);
  }

  // Asks for something to show, unless what it `dependsOn` is as it was last time.
  follow(name, dependsOn, parameters, show, { key = name, ...options } = {}) {
    const signature = JSON.stringify([name, dependsOn]);
    if (this.#asked.get(key) === signature) return;
    this.#asked.set(key, signature);
    return attempt(key, async () => {
      const result = await this.call(name, parameters, { key, ...options }).catch((error) => {
        if (this.#asked.get(key) === signature) this.#asked.delete(key);
        if (!this.closed) throw error;
      });
      if (result && !this.closed) await show(result);
    });
  }

  try(update) {
    clearTimeout(this.#settling);
    this.trial = { ...this.trial, ...update };
    this.refresh();
  }

  // For wheels and keys, which have no end to their gesture.
  nudge(update) {
    this.try(update);
    this.#settling = setTimeout(() => this.settle(), SETTLE_MS);
  }

  settle() {
    clearTimeout(this.#settling);
    if (Object.keys(this.trial).length) return attempt("change", () => this.change({}));
  }

  // One step in the history, which takes in whatever was being tried.
  async change(update) {
    const tried = this.trial;
    try {
      await this.call("change", { update: { ...tried, ...update } });
    } finally {
      this.trial = Object.fromEntries(Object.entries(this.trial).filter(([name, value]) => tried[name] !== value));
      this.refresh();
    }
  }
}

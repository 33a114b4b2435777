// A WASI preview 1 host for node, bun, deno and browsers. It runs the program at the end of this file.

/** @typedef {typeof import("node:fs")} Fs */
/** @typedef {{ handle: number, path: Buffer, position: number | null, entries?: Buffer[] }} OpenFile */
/** @typedef {Record<string, (...args: any[]) => void>} Calls */

/** @type {Record<string, number>} */
const ERRNO = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, ENOTEMPTY: 55,
  EPERM: 63, EPIPE: 64, EROFS: 69, ESPIPE: 70, EXDEV: 75,
};
const CHARACTER_DEVICE = 2, DIRECTORY = 3, REGULAR_FILE = 4, LINK = 7;
const ROOT = 3;
const node = globalThis.process?.versions?.node ? globalThis.process : undefined;

/** @type {WebAssembly.Memory} */
let memory;
const view = () => new DataView(memory.buffer);
/** @type {(at: number, length: number) => Uint8Array<ArrayBuffer>} */
const bytes = (at, length) => new Uint8Array(memory.buffer, at, length);
/** @type {(at: number) => number} */
const get32 = (at) => view().getUint32(at, true);
/** @type {(at: number, value: number) => void} */
const set32 = (at, value) => view().setUint32(at, value, true);
/** @type {(at: number, value: number | bigint) => void} */
const set64 = (at, value) => view().setBigUint64(at, BigInt(value), true);
/** @type {(code: string) => never} */
const fail = (code) => { throw Object.assign(new Error(code), { code }); };

/** @param {number} milliseconds */
function sleep(milliseconds) {
  if (node) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  // A page's main thread may not block.
  else for (const end = performance.now() + milliseconds; performance.now() < end;);
}

/**
 * Moves bytes through a list of buffers, as far as the first that is not used up.
 * @type {(list: number, count: number, result: number, move: (buffer: Uint8Array) => number) => void}
 */
const transfer = (list, count, result, move) => {
  let total = 0;
  for (let at = list; at < list + 8 * count; at += 8) {
    const buffer = bytes(get32(at), get32(at + 4));
    const moved = buffer.length && move(buffer);
    total += moved;
    if (moved < buffer.length) break;
  }
  set32(result, total);
};

/** @type {(name: string, texts: string[]) => Calls} */
const textListCalls = (name, texts) => {
  const encoded = texts.map((text) => new TextEncoder().encode(text + "\0"));
  return {
    [name + "_sizes_get"](count, size) {
      set32(count, encoded.length);
      set32(size, encoded.reduce((sum, text) => sum + text.length, 0));
    },
    [name + "_get"](pointers, at) {
      encoded.forEach((text, index) => {
        set32(pointers + 4 * index, at);
        bytes(at, text.length).set(text);
        at += text.length;
      });
    },
  };
};

/** @type {(at: number, type: number) => void} */
const describe = (at, type) => {
  bytes(at, 24).fill(0xff).fill(0, 0, 8)[0] = type;
  // A terminal is a character device without the rights to seek and tell.
  if (type === CHARACTER_DEVICE) bytes(at + 8, 1)[0] &= ~0x24;
};

/** Standard output and error go to the console, a line at a time. There is no input, and no file. */
function browserHost() {
  const streams = [console.log, console.error].map((show) => ({ show, decoder: new TextDecoder(), line: "" }));
  /** @type {Calls} */
  const calls = {
    fd_write(fd, list, count, result) {
      const stream = streams[fd - 1] ?? fail("EBADF");
      transfer(list, count, result, (buffer) => {
        const lines = (stream.line + stream.decoder.decode(buffer, { stream: true })).split("\n");
        stream.line = lines.pop() ?? "";
        lines.forEach((line) => stream.show("%s", line));
        return buffer.length;
      });
    },
    fd_read: (_fd, _list, _count, result) => set32(result, 0),
    fd_fdstat_get: (_fd, at) => describe(at, 0),
    fd_prestat_get: () => fail("EBADF"),
  };
  /** @param {number} status */
  const finish = (status) => {
    for (const { show, line } of streams) if (line) show("%s", line);
    if (status) throw new Error(`the program ended with status ${status}`);
  };
  return { calls, finish, args: ["the app", "/"], environment: [] };
}

/**
 * The program sees the whole file system, as a native one would.
 * @param {NodeJS.Process} process
 */
async function systemHost(process) {
  /** @type {Fs} */
  const fs = await import("node:fs");
  const { Buffer } = await import("node:buffer");
  const { isatty } = await import("node:tty");
  const isWindows = process.platform === "win32";
  const root = Buffer.from(isWindows ? "" : "/");
  /** @type {(OpenFile | undefined)[]} */
  const files = [0, 1, 2, -1].map((handle) => ({ handle, path: root, position: null }));

  /** @type {(fd: number) => OpenFile} */
  const file = (fd) => files[fd] ?? fail("EBADF");
  /** @type {(fd: number, at: number, length: number) => Buffer} */
  const path = (fd, at, length) => Buffer.concat([file(fd).path, bytes(at, length)]);
  /** @type {(stats: import("node:fs").StatsBase<unknown>) => number} */
  const typeOf = (stats) => stats.isFile() ? REGULAR_FILE : stats.isDirectory() ? DIRECTORY : stats.isSymbolicLink() ? LINK : 0;
  /** @type {(at: number, stats: import("node:fs").BigIntStats) => void} */
  const putStats = (at, stats) => {
    const fields = [stats.dev, stats.ino, typeOf(stats), stats.nlink, stats.size, stats.atimeNs, stats.mtimeNs, stats.ctimeNs];
    fields.forEach((field, index) => set64(at + 8 * index, field));
  };
  /** @type {(move: (fd: number, buffer: Uint8Array, from: number, length: number, at: number | null) => number) => Calls[string]} */
  const stream = (move) => (fd, list, count, result) => transfer(list, count, result, (buffer) => {
    for (const open = file(fd); ; sleep(1)) {
      try {
        const moved = move(open.handle, buffer, 0, buffer.length, open.position);
        if (open.position !== null) open.position += moved;
        return moved;
      } catch (/** @type {any} */ error) {
        if (error.code === "EOF") return 0;
        if (error.code !== "EAGAIN") throw error;
      }
    }
  });
  /** @type {(directory: Buffer) => Buffer[]} */
  const readEntries = (directory) => fs.readdirSync(directory, "buffer").map((name, index) => {
    const entry = Buffer.concat([Buffer.alloc(24), name]);
    entry.writeUInt32LE(index + 1, 0);
    entry.writeUInt32LE(1, 8);
    entry.writeUInt32LE(name.length, 16);
    return entry;
  });

  /** @type {Calls} */
  const calls = {
    fd_read: stream(fs.readSync),
    fd_write: stream(fs.writeSync),
    fd_pread: (fd, list, count, offset, result) => transfer(list, count, result, (buffer) => {
      offset += BigInt(buffer.length);
      return fs.readSync(file(fd).handle, buffer, 0, buffer.length, Number(offset) - buffer.length);
    }),
    fd_seek(fd, offset, whence, result) {
      const open = file(fd);
      const position = [0, open.position ?? fail("ESPIPE"), fs.fstatSync(open.handle).size][whence] + Number(offset);
      set64(result, open.position = position < 0 ? fail("EINVAL") : position);
    },
    fd_tell: (fd, result) => set64(result, file(fd).position ?? fail("ESPIPE")),
    fd_sync: (fd) => fs.fsyncSync(file(fd).handle),
    fd_datasync: (fd) => fs.fdatasyncSync(file(fd).handle),
    fd_close(fd) {
      fs.closeSync(file(fd).handle);
      files[fd] = undefined;
    },
    fd_fdstat_get: (fd, at) => describe(at, fd === ROOT ? DIRECTORY : isatty(file(fd).handle) ? CHARACTER_DEVICE : 0),
    fd_filestat_get: (fd, at) => putStats(at, fs.fstatSync(file(fd).handle, { bigint: true })),
    fd_prestat_get: (fd, at) => fd === ROOT ? set64(at, 1n << 32n) : fail("EBADF"),
    fd_prestat_dir_name: (_fd, at) => bytes(at, 1).set(Buffer.from("/")),
    fd_readdir(fd, at, length, first, result) {
      const entries = file(fd).entries ??= readEntries(file(fd).path);
      let used = 0;
      for (let index = Number(first); index < entries.length && used < length; index++) {
        used += entries[index].copy(bytes(at + used, length - used));
      }
      set32(result, used);
    },
    path_open(fd, _lookup, at, length, how, rights, _inherited, flags, result) {
      const { O_APPEND, O_CREAT, O_DIRECTORY, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;
      const [reads, writes, appends] = [rights & 2n, rights & 64n, flags & 1];
      const access = (writes ? (reads ? O_RDWR : O_WRONLY) : O_RDONLY) | (appends ? O_APPEND : 0);
      const mode = [O_CREAT, O_DIRECTORY, O_EXCL, O_TRUNC].reduce((all, flag, bit) => how >> bit & 1 ? all | flag : all, access);
      const name = path(fd, at, length);
      const handle = fs.openSync(name, mode);
      const position = !appends && fs.fstatSync(handle).isFile() ? 0 : null;
      const free = files.includes(undefined) ? files.indexOf(undefined) : files.length;
      files[free] = { handle, path: Buffer.concat([name, Buffer.from("/")]), position };
      set32(result, free);
    },
    path_filestat_get(fd, followsLinks, at, length, result) {
      const name = path(fd, at, length);
      putStats(result, followsLinks ? fs.statSync(name, { bigint: true }) : fs.lstatSync(name, { bigint: true }));
    },
    path_readlink(fd, at, length, into, room, result) {
      set32(result, fs.readlinkSync(path(fd, at, length), "buffer").copy(bytes(into, room)));
    },
    path_create_directory: (fd, at, length) => fs.mkdirSync(path(fd, at, length)),
    path_remove_directory: (fd, at, length) => fs.rmdirSync(path(fd, at, length)),
    path_unlink_file: (fd, at, length) => fs.unlinkSync(path(fd, at, length)),
    path_rename: (fd, at, length, toFd, toAt, toLength) => fs.renameSync(path(fd, at, length), path(toFd, toAt, toLength)),
  };
  // WASI has no working directory, so the program takes it as its first argument.
  const directory = isWindows ? "/" + process.cwd().replaceAll("\\", "/") : process.cwd();
  return {
    calls,
    finish: (/** @type {number} */ status) => { process.exitCode = status; },
    args: [process.argv[1] ?? "the app", directory, ...process.argv.slice(2)],
    environment: Object.entries(process.env).map(([name, value]) => `${name}=${value}`),
  };
}

/** @type {Calls} */
const commonCalls = {
  clock_time_get: (clock, _precision, at) => set64(at, clock ? Math.round(performance.now() * 1e6) : BigInt(Date.now()) * 1000000n),
  random_get: (at, length) => { crypto.getRandomValues(bytes(at, length)); },
  // The program polls only to sleep.
  poll_oneoff(subscription, event, _count, result) {
    sleep(Number(view().getBigUint64(subscription + 24, true)) / 1e6);
    bytes(event, 32).fill(0).set(bytes(subscription, 8));
    set32(result, 1);
  },
  proc_exit(status) { throw Object.assign(new Error("exit"), { status }); },
};

/** @param {string} encoded The WebAssembly module, in base64. */
// oxlint-disable-next-line no-unused-vars -- the packager appends the call
async function start(encoded) {
  const host = node ? await systemHost(node) : browserHost();
  const calls = { ...commonCalls, ...host.calls, ...textListCalls("args", host.args), ...textListCalls("environ", host.environment) };
  /** @type {(name: string) => (...args: (number | bigint)[]) => number} */
  const returningErrno = (name) => (...args) => {
    try {
      (calls[name] ?? fail("ENOSYS"))(...args.map((arg) => typeof arg === "number" ? arg >>> 0 : arg));
      return 0;
    } catch (/** @type {any} */ error) {
      if (!error.code) throw error;
      return ERRNO[error.code] ?? ERRNO.EIO;
    }
  };
  const imports = { wasi_snapshot_preview1: new Proxy({}, { get: (_, name) => returningErrno(String(name)) }) };

  const text = atob(encoded);
  const module = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) module[index] = text.charCodeAt(index);
  const { exports } = (await WebAssembly.instantiate(module, imports)).instance;
  memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  let status = 0;
  try {
    /** @type {() => void} */ (exports._start)();
  } catch (/** @type {any} */ error) {
    if (error.status === undefined) throw error;
    status = error.status & 0xff;
  }
  host.finish(status);
}

// Jest gives each test file new modules. This file is loaded outside them, once for each of its workers.
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { Tinypool } from 'tinypool';

/** No test replaces these. Their methods can still be spied on. */
const BUILT_INS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, DataView, Date, Error, Float32Array,
  Float64Array, Function, Int32Array, Intl, JSON, Map, Math, Number, Object, Promise, Reflect, RegExp,
  Set, String, Symbol, Uint8Array, Uint16Array, Uint32Array, WeakMap, WeakSet`;

/** For `kept-pool.ts`. */
const acrossFiles = { Tinypool, pools: new Map() };

export default class Environment extends TestEnvironment {
  async setup() {
    await super.setup();
    // Jest's global object is a proxy, which makes each `Math` in a loop ten times slower.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
    this.global.acrossFiles = () => acrossFiles;
  }
}

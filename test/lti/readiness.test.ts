import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { test } from '@jest/globals';
import express from 'express';
import mongoose from 'mongoose';
import request from 'supertest';
import { monitoringRoutes } from '../../server/pages/shell/monitoring.ts';

test('a process that loses MongoDB is alive, but not ready', async () => {
  const { hostname, port } = new URL(process.env.TEST_MONGODB_URI!);
  const sockets = [];
  const cable = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect(Number(port), hostname), socket, () => {});
  }).listen(0, '127.0.0.1');
  await once(cable, 'listening');
  const cablePort = cable.address().port;
  await mongoose.connect(`mongodb://127.0.0.1:${cablePort}/?directConnection=true`);
  const kith = request(express().use(monitoringRoutes({ metricsToken: null })));
  try {
    await kith.get('/readyz').expect(200);
    cable.close();
    for (const socket of sockets) socket.destroy();
    await kith.get('/readyz').expect(503, /MongoDB does not answer/);
    await kith.get('/healthz').expect(200);
  } finally {
    // With the cable back, since the driver would wait half a minute to say goodbye.
    if (!cable.listening) cable.listen(cablePort, '127.0.0.1');
    await mongoose.connection.close();
    cable.close();
  }
});

FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY . .
# A clone made under a strict umask would be unreadable to the user below.
RUN npm run build && chmod -R a+rX locales views *.json
# The demo, its simulated Canvas and the packages that start its database.
RUN rm -r dist/demo dist/cli/demo-*.js views/simulator \
  && npm uninstall --omit=dev --ignore-scripts --no-audit --no-fund mongodb-memory-server-core which

FROM node:24-slim
ENV NODE_ENV=production PORT=3000
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/lti-config.json /app/LICENSE ./
COPY --from=build /app/locales locales
COPY --from=build /app/views views
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/kith
# The image's `node` user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["kith", "serve"]

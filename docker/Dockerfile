FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
# The first install also builds. The second leaves only what runs, at the lockfile's versions.
RUN npm ci && npm ci --omit=dev --ignore-scripts --workspaces=false

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
COPY docker/start.mjs docker/
RUN ln -s /app/dist/millrace.js /usr/local/bin/millrace
USER node
# A new volume takes its owner from this folder.
RUN mkdir /home/node/data
WORKDIR /home/node/data
EXPOSE 4747
CMD ["node", "/app/docker/start.mjs", "workspace"]

FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm run build && npm prune --omit=dev

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
COPY docker/start.mjs docker/
USER node
RUN mkdir /home/node/data
EXPOSE 4747
CMD ["node", "docker/start.mjs", "/home/node/data/workspace"]

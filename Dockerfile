FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --omit=optional --ignore-scripts

FROM node:26-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git openssh-client \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
RUN ln -s /app/dist/earshot.js /usr/local/bin/earshot && chmod +x dist/earshot.js && install -d -m 700 -o node -g node /data
USER node
ENV EARSHOT_DATA=/data
VOLUME /data
EXPOSE 4400
HEALTHCHECK --timeout=5s CMD ["node", "-e", "fetch('http://127.0.0.1:4400/readyz').then(({ ok }) => process.exit(Number(!ok)))"]
ENTRYPOINT ["earshot"]
CMD ["serve", "--host", "0.0.0.0"]

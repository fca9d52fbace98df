FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 --home-dir /data catchment \
    && install -d -o catchment -m 0700 /data
COPY --from=build /source/target/release/catchment /usr/local/bin/
USER 10001
ENV CATCHMENT_DATA=/data CATCHMENT_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["catchment"]
CMD ["serve"]

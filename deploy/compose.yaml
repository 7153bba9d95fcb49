# One server. docs/deployment.md says how to make the three files in deploy/secrets.
services:
  isostep:
    image: isostep
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    # Longer than drain_ms, with time to store what is left.
    stop_grace_period: 40s
    environment:
      ISOSTEP_ARCHIVE: /archive
      ISOSTEP_TLS_CERTIFICATE: /secrets/tls.crt
      ISOSTEP_TLS_KEY: /secrets/tls.key
      ISOSTEP_TOKEN_KEYS: /secrets/token.keys
    ports:
      - "50051:50051"
      - "50051:50051/udp"
      - "127.0.0.1:8080:8080"
    volumes:
      - data:/data
      - archive:/archive
      # The folder, so that a file that is replaced shows in the container.
      - ./secrets:/secrets:ro

volumes:
  data:
  archive:

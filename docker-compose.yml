# Millrace, SQL Server and PostgreSQL, with the sample schema in both. See docs/connections.md.
# Usage: DATABASE_PASSWORD=... ACCEPT_EULA=Y docker compose up
name: millrace

x-password: &password ${DATABASE_PASSWORD:?Choose a password of 8 or more characters, with upper case, lower case and digits}

services:
  millrace:
    build:
      context: .
      dockerfile: docker/Dockerfile
    init: true
    ports:
      - 127.0.0.1:4747:4747
    environment:
      MILLRACE_SECRET_SAMPLE_DATABASES: *password
    volumes:
      - workspace:/home/node/data
    depends_on:
      postgres:
        condition: service_healthy
      sqlserver-sample:
        condition: service_completed_successfully

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: millrace
      POSTGRES_PASSWORD: *password
      POSTGRES_DB: sample
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./docker/postgres.sql:/docker-entrypoint-initdb.d/sample.sql:ro
    healthcheck:
      # Over TCP, which opens only once the sample has been loaded.
      test: pg_isready --host 127.0.0.1 --username millrace --dbname sample
      interval: 2s
      retries: 60

  sqlserver:
    image: &sqlserver mcr.microsoft.com/mssql/server:2022-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: ${ACCEPT_EULA:?Set it to Y if you accept the licence terms of SQL Server Developer edition}
      MSSQL_SA_PASSWORD: *password
      SQLCMDPASSWORD: *password
    volumes:
      - sqlserver:/var/opt/mssql
    healthcheck:
      test: /opt/mssql-tools18/bin/sqlcmd -C -U sa -b -Q "SELECT 1"
      interval: 3s
      retries: 60

  # SQL Server's image runs no start-up scripts, so this one-off service does.
  sqlserver-sample:
    image: *sqlserver
    platform: linux/amd64
    entrypoint: /opt/mssql-tools18/bin/sqlcmd -C -S sqlserver -U sa -b -i /sample.sql
    environment:
      SQLCMDPASSWORD: *password
    volumes:
      - ./docker/sqlserver.sql:/sample.sql:ro
    depends_on:
      sqlserver:
        condition: service_healthy

volumes:
  workspace:
  postgres:
  sqlserver:

FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --quiet -Dmaven.test.skip package \
 && mkdir /opt/lockbench \
 && tar -xzf lockbench-app/target/lockbench-*.tar.gz --strip-components 1 -C /opt/lockbench \
 && install -m 755 scripts/docker-entrypoint /opt/lockbench/scripts/

FROM eclipse-temurin:25-jre-noble
# The private servers, for a run without a server's URL. PostgreSQL 18 is from the PostgreSQL project's repository.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends mysql-server-core-8.0 redis-server postgresql-common libnss-wrapper \
 && echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf \
 && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y \
 && apt-get install --yes --no-install-recommends postgresql-18 \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 lockbench \
 && chmod 755 /home/lockbench \
 && install -d -m 1777 /home/lockbench/results /var/cache/lockbench
# Any user id works, so that `docker run --user` can write to a directory of the host.
ENV XDG_CACHE_HOME=/var/cache/lockbench
COPY --from=build /opt/lockbench /opt/lockbench
USER 10001
WORKDIR /home/lockbench
EXPOSE 8080
ENTRYPOINT ["/opt/lockbench/scripts/docker-entrypoint"]

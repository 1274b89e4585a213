package io.lockbench.adapters.process;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** An external program, with its executable names and supported versions. */
public enum Program {
    // After 9, MySQL's versions are calendar versions, such as 26.7.
    MYSQLD(
            List.of("mysqld", "mariadbd"),
            "Ver (([89]|[2-9]\\d)\\.|(10\\.([6-9]|\\d\\d)|1[1-9]\\.)\\S*MariaDB)",
            "mysqld (MySQL 8 or later, or MariaDB 10.6 or later)"),
    POSTGRES(List.of("postgres"), "\\) (1[5-9]|[2-9]\\d)", "postgres (PostgreSQL 15 or later)"),
    REDIS_SERVER(
            List.of("redis-server", "valkey-server"),
            "v=(6\\.2|[7-9]|\\d\\d)\\.",
            "redis-server (6.2 or later) or valkey-server"),
    K6(List.of("k6"), "v[1-9]", "k6 (1.0 or later)");

    /** An executable and its {@code --version} output. */
    public record Installation(Path path, String version) {
        boolean isMariaDb() {
            return version.contains("MariaDB");
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> names;

    private final Pattern supportedVersion;
    private final String requirement;

    Program(List<String> names, String supportedVersion, String requirement) {
        this.names = names;
        this.supportedVersion = Pattern.compile(supportedVersion);
        this.requirement = requirement;
    }

    public String getRequirement() {
        return requirement;
    }

    List<String> getNames() {
        return names;
    }

    boolean supportsVersion(String versionOutput) {
        return supportedVersion.matcher(versionOutput).find();
    }
}

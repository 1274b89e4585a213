package io.lockbench.domain.workload;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where the code under test runs. */
public record Deployment(Via via, Threads threads, int instanceCount) {
    /** The transport of requests to the code under test. */
    public enum Via {
        @JsonProperty("http")
        HTTP,
        @JsonProperty("direct")
        DIRECT
    }

    /** The kind of thread that serves a request. */
    public enum Threads {
        @JsonProperty("virtual")
        VIRTUAL,
        @JsonProperty("platform")
        PLATFORM
    }
}

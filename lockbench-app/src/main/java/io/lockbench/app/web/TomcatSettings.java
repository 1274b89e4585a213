package io.lockbench.app.web;

import java.time.Duration;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** The Tomcat configuration of both {@code serve} and a run's child instances. */
final class TomcatSettings {
    private TomcatSettings() {}

    /**
     * Tomcat's defaults would add to the measured latency: an accept backlog of 100 delays each further connection by a second,
     * and a connection is closed after 100 requests.
     */
    static void configureConnector(Connector connector) {
        AbstractHttp11Protocol<?> protocol = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
        protocol.setAcceptCount(4096);
        protocol.setMaxConnections(20_000);
        protocol.setMaxKeepAliveRequests(-1);
        protocol.setKeepAliveTimeout((int) Duration.ofMinutes(10).toMillis());
        protocol.setProcessorCache(2000);
    }

    /** Sends Tomcat's java.util.logging output to Logback. */
    static void redirectLog() {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }
}

package io.lockbench.app.web;

import io.lockbench.domain.EnvironmentException;
import io.lockbench.domain.workload.Deployment;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.apache.tomcat.util.modeler.Registry;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;

/** The Tomcat of a run's child instance. It has no Spring context, which would take seconds to start. */
final class InstanceServer {
    private InstanceServer() {}

    /** Listens on loopback, and returns the port. Tomcat's files are in the JVM's temporary directory. */
    static int startServer(Deployment.Threads threads, int port, AuthorizationFilter filter, OpenShops shops) {
        TomcatSettings.redirectLog();
        Registry.disableRegistry();
        Connector connector = new Connector();
        connector.setPort(port);
        connector.setProperty("address", "127.0.0.1");
        connector.setThrowOnFailure(true);
        TomcatSettings.configureConnector(connector);
        if (threads == Deployment.Threads.VIRTUAL) {
            connector.getProtocolHandler().setExecutor(new VirtualThreadExecutor("tomcat-handler-"));
        }
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(System.getProperty("java.io.tmpdir"));
        tomcat.setConnector(connector);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shops", new InstanceServlet(shops)).setAsyncSupported(true);
        context.addServletMapping("/*", "shops");
        addFilter(context, filter);
        try {
            tomcat.start();
        } catch (LifecycleException e) {
            throw new EnvironmentException("cannot start Tomcat on port " + port, e);
        }
        return connector.getLocalPort();
    }

    private static void addFilter(Context context, AuthorizationFilter filter) {
        FilterDef definition = new FilterDef();
        definition.setFilterName("authorization");
        definition.setFilter(filter);
        definition.setAsyncSupported("true");
        context.addFilterDef(definition);
        FilterMap mapping = new FilterMap();
        mapping.setFilterName(definition.getFilterName());
        mapping.addURLPattern("/*");
        context.addFilterMap(mapping);
    }
}

package io.lockbench.app.bootstrap;

import io.lockbench.adapters.ServerUrl;

/**
 * The URLs of one database server.
 *
 * @param adminUrl the direct URL, for creating and auditing tables
 * @param orderUrl the URL for orders and reads, which may be that of a fault proxy
 */
public record DatabaseRoute(ServerUrl adminUrl, ServerUrl orderUrl) {
    public static DatabaseRoute createDirect(ServerUrl url) {
        return new DatabaseRoute(url, url);
    }
}

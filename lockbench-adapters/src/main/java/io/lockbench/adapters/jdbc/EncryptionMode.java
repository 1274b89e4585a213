package io.lockbench.adapters.jdbc;

/** How a driver may encrypt a connection, which limits what a proxy can do with it. */
public enum EncryptionMode {
    DISABLED,
    /** The connection is encrypted, or is if the server supports it. */
    ENABLED,
    /** Also requires the server's certificate to name the host that the driver connects to. */
    VERIFIES_HOSTNAME
}

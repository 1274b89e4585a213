package io.lockbench.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockbench.app.LaunchedProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A new self-signed certificate for localhost, as a key store and as PEM files. */
record Certificate(Path keyStorePath, KeyStore keyStore, Path certificatePemPath, Path keyPemPath) {
    static final String PASSWORD = "secret";

    static Certificate createInDirectory(Path directory) throws IOException, GeneralSecurityException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Path keyStorePath = directory.resolve("keys.p12");
        try (LaunchedProcess keytoolProcess = new LaunchedProcess(
                directory,
                Map.of(),
                List.of(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-keysize",
                        "2048",
                        "-alias",
                        "localhost",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=dns:localhost",
                        "-keystore",
                        keyStorePath.toString(),
                        "-storepass",
                        PASSWORD))) {
            assertThat(keytoolProcess.awaitExit()).isZero();
        }
        KeyStore keyStore = KeyStore.getInstance(keyStorePath.toFile(), PASSWORD.toCharArray());
        return new Certificate(
                keyStorePath,
                keyStore,
                writePemFile(
                        directory.resolve("certificate.pem"),
                        "CERTIFICATE",
                        keyStore.getCertificate("localhost").getEncoded()),
                writePemFile(
                        directory.resolve("key.pem"),
                        "PRIVATE KEY",
                        keyStore.getKey("localhost", PASSWORD.toCharArray()).getEncoded()));
    }

    private static Path writePemFile(Path file, String label, byte[] bytes) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(
                                label,
                                Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes)));
    }
}

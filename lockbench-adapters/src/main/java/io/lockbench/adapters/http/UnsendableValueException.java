package io.lockbench.adapters.http;

/** A request was not sent, because one of its values would have changed its structure. */
final class UnsendableValueException extends RuntimeException {
    UnsendableValueException(String problem) {
        super("request not sent: " + problem, null, false, false);
    }
}

package io.lockbench.domain;

/** Invalid user input. The message states what to change. */
public class InvalidInputException extends RuntimeException {
    public InvalidInputException(String message) {
        super(message);
    }
}

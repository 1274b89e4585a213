package io.lockbench.adapters.scenario;

import io.lockbench.domain.InvalidInputException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;

/** Binds a layer to a settings record with Jackson, and adds the origin of a rejected value to the error. */
final class Binder {
    private Binder() {}

    /** {@code source} is the origin of an error that no value in {@code layer} caused, such as a missing key. */
    static <T> T bindLayer(Class<T> type, SettingsLayer layer, Node source, ScenarioFiles files) {
        SettingsTree tree = new SettingsTree(type, layer, source);
        try {
            return SettingsMapper.MAPPER
                    .readerFor(type)
                    .withAttribute(SettingsTree.class, tree)
                    .withAttribute(ScenarioFiles.class, files)
                    .readValue(tree.getRoot());
        } catch (InvalidInputException e) {
            // Jackson wraps only the exceptions of nested values.
            throw tree.locateError(JsonPointer.empty(), e);
        } catch (JacksonException e) {
            if (e.getCause() instanceof InvalidInputException cause) {
                throw tree.locateError(getPointer(e), cause);
            }
            throw e;
        }
    }

    private static JsonPointer getPointer(JacksonException exception) {
        JsonPointer pointer = JsonPointer.empty();
        for (JacksonException.Reference reference : exception.getPath()) {
            pointer = reference.getPropertyName() != null
                    ? pointer.appendProperty(reference.getPropertyName())
                    : pointer.appendIndex(reference.getIndex());
        }
        return pointer;
    }
}

package io.lockbench.adapters.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lockbench.domain.Names;
import io.lockbench.domain.analysis.Gate;
import io.lockbench.domain.analysis.RunAssessment;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Renders a run as JUnit XML, with one test case per {@link Gate}. */
public final class JUnitReport {
    /** The complement of the {@code Char} production of XML 1.0. */
    private static final Pattern ILLEGAL_XML_CHARACTER =
            Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

    record TestCase(String name, Gate.Outcome outcome, String message) {
        boolean isFailure() {
            return outcome == Gate.Outcome.FAILED || outcome == Gate.Outcome.UNDECIDED;
        }
    }

    private JUnitReport() {}

    public static String renderReport(RunAssessment assessment) {
        return formatXml(
                "lockbench." + assessment.result().scenario().name(),
                assessment.status().gates().stream()
                        .map(JUnitReport::createTestCase)
                        .toList());
    }

    private static TestCase createTestCase(Gate gate) {
        String name = switch (gate.kind()) {
            case MEASUREMENT -> "every variant was measured";
            case AUDIT -> gate.subject() + " passes its audit";
            case RULE -> gate.subject() + " is tested for " + Names.toExternalName(requireNonNull(gate.rule()));
            case OPERATIONS -> gate.subject() + " is tested for every operation";
            case BRANCHES -> gate.subject() + " is tested for every branch";
            case REQUESTS -> gate.subject() + " completes its requests";
            case SAFE_RATE -> gate.subject() + " has a safe rate";
            case EXPECTATION -> gate.subject();
        };
        return new TestCase(
                name,
                gate.outcome(),
                gate.findings().stream()
                        .map(finding -> FindingFormatter.formatFinding(finding).getText())
                        .collect(joining("\n")));
    }

    static String formatXml(String suiteName, List<TestCase> testCases) {
        StringWriter output = new StringWriter();
        try {
            XMLStreamWriter writer = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(output);
            writer.writeStartDocument("UTF-8", "1.0");
            writeTestSuite(writer, suiteName, testCases);
            writer.writeEndDocument();
            writer.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("cannot write the JUnit XML of " + suiteName, e);
        }
        return escapeAttributeWhitespace(output.toString()) + "\n";
    }

    private static void writeTestSuite(XMLStreamWriter writer, String suiteName, List<TestCase> testCases)
            throws XMLStreamException {
        writer.writeStartElement("testsuite");
        writeAttribute(writer, "name", suiteName);
        writeAttribute(writer, "tests", String.valueOf(testCases.size()));
        writeAttribute(
                writer,
                "failures",
                String.valueOf(testCases.stream().filter(TestCase::isFailure).count()));
        writeAttribute(
                writer,
                "skipped",
                String.valueOf(testCases.stream()
                        .filter(testCase -> testCase.outcome() == Gate.Outcome.SKIPPED)
                        .count()));
        for (TestCase testCase : testCases) {
            writer.writeStartElement("testcase");
            writeAttribute(writer, "classname", suiteName);
            writeAttribute(writer, "name", testCase.name());
            if (testCase.outcome() != Gate.Outcome.PASSED) {
                writer.writeStartElement(testCase.isFailure() ? "failure" : "skipped");
                writeAttribute(writer, "message", testCase.message());
                writer.writeCharacters(removeIllegalCharacters(testCase.message()));
                writer.writeEndElement();
            }
            writer.writeEndElement();
        }
        writer.writeEndElement();
    }

    private static String removeIllegalCharacters(String text) {
        return ILLEGAL_XML_CHARACTER.matcher(text).replaceAll("");
    }

    private static void writeAttribute(XMLStreamWriter writer, String name, String value) throws XMLStreamException {
        writer.writeAttribute(name, removeIllegalCharacters(value));
    }

    /**
     * A parser normalizes literal tabs and line breaks in an attribute to spaces, and the JDK's writer does not escape
     * them. {@code xml} must have no whitespace between its elements.
     */
    private static String escapeAttributeWhitespace(String xml) {
        return xml.replace("\t", "&#9;").replace("\n", "&#10;").replace("\r", "&#13;");
    }
}

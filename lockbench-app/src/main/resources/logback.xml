<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Library logs are off unless lockbench.log is set, because LockBench prints its own error messages. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>${lockbench.log:-OFF}</level>
    </filter>
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <appender name="fatal-errors" class="io.lockbench.app.bootstrap.FatalErrors$LogAppender"/>
  <root level="${lockbench.log:-WARN}">
    <appender-ref ref="stderr"/>
    <appender-ref ref="fatal-errors"/>
  </root>
</configuration>

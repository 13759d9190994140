@echo off
rem Starts Dovetail on Windows, from an unpacked archive. This script is untested.
setlocal
set "java=java"
if exist "%JAVA_HOME%\bin\java.exe" set "java=%JAVA_HOME%\bin\java.exe"
"%java%" -XX:+UseParallelGC -XX:MaxRAMPercentage=95 -XX:NewRatio=8 %DOVETAIL_JAVA_OPTS% -jar "%~dp0dovetail.jar" %*

MemprofProfile:
  Summary:
    Version: 1
    NumSegments: 8
    NumMibInfo: 4
    NumAllocFunctions: 3
    NumStackOffsets: 4
  Segments:
  -
    BuildId: <None>
    Start: 0x400000
    End: 0x401000
    Offset: 0x0
  -
    BuildId: <None>
    Start: 0x7F9216A99000
    End: 0x7F9216B9A000
    Offset: 0x99000
  -
    BuildId: <None>
    Start: 0x7F9216C44000
    End: 0x7F9216D9A000
    Offset: 0x26000
  -
    BuildId: <None>
    Start: 0x7F9216E00000
    End: 0x7F9216EA0000
    Offset: 0x0
  -
    BuildId: <None>
    Start: 0x7F9217842000
    End: 0x7F9217859000
    Offset: 0x3000
  -
    BuildId: <None>
    Start: 0x7F921786F000
    End: 0x7F92178E3000
    Offset: 0x10000
  -
    BuildId: <None>
    Start: 0x7F9217952000
    End: 0x7F9217954000
    Offset: 0x0
  -
    BuildId: <None>
    Start: 0x7F9217955000
    End: 0x7F921797B000
    Offset: 0x1000
  Records:
  -
    FunctionGUID: 14173573902600771269
    AllocSites:
    -
      Callstack:
      -
        Function: 14173573902600771269
        SymbolName: _Z12make_archivev
        LineOffset: 1
        Column: 10
        Inline: 0
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 1
        Column: 13
        Inline: 0
      MemInfoBlock:
        AllocCount: 1
        TotalAccessCount: 0
        MinAccessCount: 0
        MaxAccessCount: 0
        TotalSize: 4096
        MinSize: 4096
        MaxSize: 4096
        AllocTimestamp: 393
        DeallocTimestamp: 201394
        TotalLifetime: 201001
        MinLifetime: 201001
        MaxLifetime: 201001
        AllocCpuId: 1
        DeallocCpuId: 1
        NumMigratedCpu: 0
        NumLifetimeOverlaps: 0
        NumSameAllocCpu: 0
        NumSameDeallocCpu: 0
        DataTypeId: 10240928541797515264
  -
    FunctionGUID: 4555308496898727578
    AllocSites:
    -
      Callstack:
      -
        Function: 4555308496898727578
        SymbolName: _Z11make_bufferi
        LineOffset: 1
        Column: 10
        Inline: 0
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 2
        Column: 13
        Inline: 0
      MemInfoBlock:
        AllocCount: 1
        TotalAccessCount: 0
        MinAccessCount: 0
        MaxAccessCount: 0
        TotalSize: 1024
        MinSize: 1024
        MaxSize: 1024
        AllocTimestamp: 393
        DeallocTimestamp: 201394
        TotalLifetime: 201001
        MinLifetime: 201001
        MaxLifetime: 201001
        AllocCpuId: 1
        DeallocCpuId: 1
        NumMigratedCpu: 0
        NumLifetimeOverlaps: 0
        NumSameAllocCpu: 0
        NumSameDeallocCpu: 0
        DataTypeId: 10240928541797515264
    -
      Callstack:
      -
        Function: 4555308496898727578
        SymbolName: _Z11make_bufferi
        LineOffset: 1
        Column: 10
        Inline: 0
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 8
        Column: 13
        Inline: 0
      MemInfoBlock:
        AllocCount: 1
        TotalAccessCount: 1600
        MinAccessCount: 1600
        MaxAccessCount: 1600
        TotalSize: 32
        MinSize: 32
        MaxSize: 32
        AllocTimestamp: 393
        DeallocTimestamp: 393
        TotalLifetime: 0
        MinLifetime: 0
        MaxLifetime: 0
        AllocCpuId: 1
        DeallocCpuId: 1
        NumMigratedCpu: 0
        NumLifetimeOverlaps: 0
        NumSameAllocCpu: 0
        NumSameDeallocCpu: 0
        DataTypeId: 10240928541797515264
  -
    FunctionGUID: 10378470994726329914
    AllocSites:
    -
      Callstack:
      -
        Function: 10378470994726329914
        SymbolName: _Z12make_scratchv
        LineOffset: 1
        Column: 10
        Inline: 0
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 4
        Column: 15
        Inline: 0
      MemInfoBlock:
        AllocCount: 10
        TotalAccessCount: 202240
        MinAccessCount: 6400
        MaxAccessCount: 6400
        TotalSize: 640
        MinSize: 64
        MaxSize: 64
        AllocTimestamp: 393
        DeallocTimestamp: 393
        TotalLifetime: 0
        MinLifetime: 0
        MaxLifetime: 0
        AllocCpuId: 1
        DeallocCpuId: 1
        NumMigratedCpu: 0
        NumLifetimeOverlaps: 0
        NumSameAllocCpu: 9
        NumSameDeallocCpu: 9
        DataTypeId: 10240928541797515264
  -
    FunctionGUID: 15822663052811949562
    CallSites:
    -
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 1
        Column: 13
        Inline: 0
    -
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 2
        Column: 13
        Inline: 0
    -
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 4
        Column: 15
        Inline: 0
    -
      -
        Function: 15822663052811949562
        SymbolName: main
        LineOffset: 8
        Column: 13
        Inline: 0
